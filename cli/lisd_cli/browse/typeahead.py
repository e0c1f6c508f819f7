"""Keys that arrive in a burst, as over a slow link, act as if they were pressed one by one."""

import asyncio

from textual import events
from textual.app import App
from textual.dom import DOMNode


async def _caught_up(node: DOMNode) -> None:
    """A key that a node has taken from its queue may still be on its way to the next node."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        while node.is_running and not reached.is_set():
            await asyncio.sleep(0)


class TypeaheadApp(App[None], inherit_bindings=False):
    """Textual sends each key to the widget that has the focus, before earlier keys have moved it.

    Typing `/quota` in a list would quit. So a key is held until those before it have acted.
    """

    def __init__(self, ansi_color: bool) -> None:
        super().__init__(ansi_color=ansi_color)
        self._held: asyncio.Queue[events.Event] = asyncio.Queue()

    def on_ready(self) -> None:
        self.run_worker(self._release(), group="keys")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._held.put_nowait(event)
        else:
            await super().on_event(event)

    async def _release(self) -> None:
        while event := await self._held.get():
            while self._is_busy():
                await asyncio.sleep(0)
            path = (self.focused or self.screen).ancestors_with_self
            await super().on_event(event)
            for node in path:
                await _caught_up(node)

    def _is_busy(self) -> bool:
        """Whether any message is on its way from the focused widget up to the app."""
        path = (self.focused or self.screen).ancestors_with_self
        return any(node.message_queue_size for node in path)
