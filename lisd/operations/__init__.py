"""The longer operations of `Library`."""
