"""A Dask cluster as an executor. This is lisd's only use of the network."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from lisd.model.errors import LisdError
from lisd.model.extras import install_command

_CONNECT_SECONDS = 10


class ClusterError(LisdError):
    """The cluster cannot be reached, or cannot do the work."""


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """An executor on a running scheduler. Dask gives a lost worker's tasks to the others."""
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError:
        raise ClusterError(f"a cluster needs Dask. Run `{install_command('cluster')}`.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    # A delta task takes all earlier descriptions with it, of which Dask would warn each time.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise ClusterError(f"the scheduler at {address} has no workers") from None
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, ImportError) as error:
            raise ClusterError(
                f"the cluster failed ({error!r}). Is it running, with this lisd on every worker?"
            ) from error
