"""Gives each step one number, and finds the steps that a reference means."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from orchestrator.documents.analysis.blocks import Block
from orchestrator.documents.analysis.leads import LATE_LABEL
from orchestrator.schema.analysis import WrittenStep


class Numbering:
    """Steps keep their author's numbers. If those repeat, as when a list starts again, all are counted from 1."""

    def __init__(self, blocks: list[Block], steps: Mapping[Block, WrittenStep]) -> None:
        self._blocks = list(steps)
        self._under: dict[Block, list[int]] = defaultdict(list)
        for index, block in enumerate(steps):
            for ancestor in _ancestors(block):
                self._under[ancestor].append(index)
        self._own = _own_labels([block for block in blocks if block in steps or block in self._under], steps)
        self._places = {block: index for index, block in enumerate(steps)}
        self._named: dict[str, list[Block]] = defaultdict(list)
        self._lists: dict[Block, int] = {}
        labels = self._label_all()
        wanted = [labels.get(block) or str(index) for index, block in enumerate(steps, 1)]
        self.numbers = wanted if len(set(wanted)) == len(wanted) else [str(n) for n in range(1, len(wanted) + 1)]
        self._indexes = {number.lower(): index for index, number in enumerate(self.numbers)}

    def _label_all(self) -> dict[Block, str]:
        labels: dict[Block, str] = {}
        children: Counter[Block] = Counter()
        seen: set[str] = set()
        run = 0
        for block, own in self._own.items():
            if block.lead.word not in ("", "step"):
                self._named[f"{block.lead.word} {own.lower()}"].append(block)
                own = ""
            elif block.lead.heading and not block.lead.word and block not in self._places:
                continue  # a numbered section
            parent = next((ancestor for ancestor in _ancestors(block) if ancestor in labels), None)
            if parent and "." not in own and block.lead.word != "step" and not own.startswith(labels[parent] + "a"):
                children[parent] += 1
                if not own and parent not in self._places and len(self._under[parent]) == 1:
                    own = labels[parent]
                else:
                    own = labels[parent] + ("" if own.isalpha() else ".") + (own or str(children[parent]))
            elif own in seen:
                run, seen = run + 1, set()
            self._lists[block] = run
            if own:
                seen.add(own)
                labels[block] = own
                self._named[own.lower()].append(block)
        return labels

    def is_as_written(self, index: int) -> bool:
        block = self._blocks[index]
        return self.numbers[index] in (self._own[block], block.parent and self._own[block.parent])

    def substeps(self, index: int) -> list[int]:
        return self._under.get(self._blocks[index], [])

    def find(self, label: str, index: int) -> list[int]:
        """What the step at `index` means by a label: in its own list if it can, else the last such before it."""
        here, label = self._blocks[index], label.lower()
        named = self._named.get(label)
        if not named and here.parent:  # `(a)`, said in `2b`
            return [i for i in self._under[here.parent][:100] if self._own[self._blocks[i]] == label] or self._at(label)
        if not named:
            return self._at(label)
        after = bisect_left(named, self._lists[here] + 1, key=self._lists.__getitem__)
        meant = named[max(after - 1, 0)]
        return [self._places[meant]] if meant in self._places else [i for i in self._under[meant] if i != index]

    def _at(self, number: str) -> list[int]:
        index = self._indexes.get(number)
        return [] if index is None or self._own[self._blocks[index]].isdecimal() else [index]


def _ancestors(block: Block) -> Iterator[Block]:
    while block.parent:
        yield (block := block.parent)


def _own_labels(blocks: list[Block], steps: Mapping[Block, WrittenStep]) -> dict[Block, str]:
    labels = {}
    siblings = defaultdict(list)
    for block in blocks:
        late = LATE_LABEL.match(steps[block].body) if block in steps else None
        labels[block] = block.lead.label or (late[1] if late else "")
        if block.lead.is_item and block.lead.label:
            siblings[block.parent].append(block)
    for items in siblings.values():
        if all(labels[item] == "1" for item in items):  # Markdown counts such a list itself
            labels.update({item: str(number) for number, item in enumerate(items, 1)})
    return labels
