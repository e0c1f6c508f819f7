"""The web view that `lisd serve` runs. It only shows what `Library` answers."""
