# mypyc: compile
"""Implications in a trie of their premises, so that closing a set visits only what applies."""


class Premises:
    """A node stands for the premise that leads to it, in ascending order of attributes."""

    def __init__(self) -> None:
        self.children: dict[object, Premises] = {}
        self.closure: frozenset[int] | None = None

    def add(self, premise: frozenset[int], closure: frozenset[int]) -> None:
        node = self
        for attribute in sorted(premise):
            if attribute not in node.children:
                node.children[attribute] = Premises()
            node = node.children[attribute]
        node.closure = closure

    def close(self, attributes: frozenset[int], most: int) -> frozenset[int]:
        """Apply the implications until nothing changes or the set has `most` attributes."""
        while len(attributes) < most:
            closure = self.violated(attributes)
            if closure is None:
                break
            attributes = attributes.union(closure)
        return attributes

    def violated(self, attributes: frozenset[int]) -> frozenset[int] | None:
        """The closure of some premise within `attributes` that reaches outside them."""
        members: list[object] = list(attributes)
        nodes = [self]
        for node in nodes:  # breadth first, since short premises are the likeliest
            if node.closure is not None and not node.closure.issubset(attributes):
                return node.closure
            if len(node.children) < len(members):
                for attribute, child in node.children.items():
                    if attribute in attributes:
                        nodes.append(child)
            else:
                for attribute in members:
                    if attribute in node.children:
                        nodes.append(node.children[attribute])
        return None
