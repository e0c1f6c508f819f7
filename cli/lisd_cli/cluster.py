"""The `--cluster` option."""

from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

import typer

from lisd.cluster import connect

Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Share the work out on this Dask scheduler.")
]


def cluster_executor(address: str | None) -> AbstractContextManager[Executor | None]:
    return nullcontext() if address is None else connect(address)
