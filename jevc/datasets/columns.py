"""One entry under `cases`, resolved against the program: what each column means."""

from collections.abc import Mapping
from typing import NamedTuple

from jevc.datasets.labels import Vocabulary, label_words
from jevc.datasets.records import BadCell
from jevc.datasets.state_fields import StateField
from jevc.files.document import Key, typed
from jevc.findings.catalog.cases import BAD_DATASET
from jevc.findings.model import InvalidInput
from jevc.findings.wording import suggest
from jevc.program.answers import Label
from jevc.spec.calibration_syntax import ColumnShape
from jevc.spec.model import Spec

VERDICT = None  # stands where a decision's id would
_HINT = " (the column's `values` in the spec can map other words, to `null` for no label)"


class LabelColumn(NamedTuple):
    name: str
    vocabulary: Vocabulary


class Columns:
    """Raises InvalidInput for an entry that does not fit the program."""

    def __init__(self, spec: Spec, index: int) -> None:
        self._spec = spec
        self._index = index
        self._entry = entry = spec.shape.cases[index]
        self._refuse_gaps()
        self.id = entry.id
        self.state = [(name, StateField(spec.program, path)) for path, name in entry.state.items()]
        self.labels: dict[str | None, LabelColumn] = {}
        self.baseline: dict[str | None, LabelColumn] = {}
        for id, column in entry.labels.items():
            self.labels[id] = self._column(id, column, ("labels", id))
        if entry.verdict:
            self.labels[VERDICT] = self._column(VERDICT, entry.verdict, ("verdict",))
        for key, column in entry.baseline.items():
            self._add_baseline(key, column)

    @property
    def names(self) -> list[str]:
        names = [self.id, *(name for name, _ in self.state)]
        names += [column.name for column in (*self.labels.values(), *self.baseline.values())]
        return list(dict.fromkeys(filter(None, names)))

    def _refuse_gaps(self) -> None:
        entry = self._entry
        if not entry.state:
            help = "add `state: COLUMN`, or `state: {FIELD: COLUMN}`"
            raise self._error(("file",), f"`{entry.file}` has no column for the state", help)
        for path in entry.state:
            if any(other.startswith(f"{path}.") for other in entry.state):
                message = f"`{path}` has a column, and so has a field inside it"
                raise self._error(("state", path), message, "keep one of the two")
        if not entry.labels and not entry.verdict:
            help = "add `labels: {DECISION: COLUMN}`, or `verdict: COLUMN`"
            raise self._error(("file",), f"`{entry.file}` has no column of labels", help)
        if entry.verdict and not self._spec.program.rules:
            message = "a program with no rules gives no verdict"
            raise self._error(("verdict",), message, "add a rule, or use `labels`")

    def _add_baseline(self, key: str, column: ColumnShape) -> None:
        """It speaks the words of its labels, unless it has `values` of its own."""
        labelled: dict[str, ColumnShape] = dict(self._entry.labels)
        if self._entry.verdict:
            labelled.setdefault("verdict", self._entry.verdict)
        if key not in labelled:
            message = f"this file has no labels for `{key}` to measure a baseline by"
            raise self._error(("baseline", key), message, suggest(key, labelled))
        id = key if key in self._entry.labels else VERDICT
        column = column.replace(values=column.values or labelled[key].values)
        self.baseline[id] = self._column(id, column, ("baseline", key))

    def _column(self, id: str | None, column: ColumnShape, keys: tuple[Key, ...]) -> LabelColumn:
        program = self._spec.program
        if id is VERDICT:
            words: dict[str, Label] = {verdict: verdict for verdict in program.verdicts}
            what = "a verdict"
        elif id in program.decisions:
            words = label_words(program.decisions[id])
            what = f"a label of `{id}`"
        else:
            raise self._error(keys, f"`{id}` is no decision", suggest(id, program.decisions))
        mapped = self._mapped(column, Vocabulary(words, what), keys)
        if id is not VERDICT and program.decisions[id].kind == "score":
            words = self._level_words(id, words, mapped, keys)
        return LabelColumn(column.column, Vocabulary({**words, **mapped}, what, _HINT))

    def _level_words(
        self,
        id: str,
        words: dict[str, Label],
        mapped: Mapping[str, Label | None],
        keys: tuple[Key, ...],
    ) -> dict[str, Label]:
        """A number must not pass for a level's index where it may be on another scale."""
        decision = self._spec.program.decisions[id]
        if any(label is not None for label in mapped.values()):
            return {}
        if decision.offset:
            levels = range(len(decision.criteria))
            pairs = ", ".join(f"{level + decision.offset}: {level}" for level in levels)
            message = f"`{id}` counts from {decision.offset} in its schema, and levels from 0"
            help = f"say which the column holds: `{{column: NAME, values: {{{pairs}}}}}`"
            raise self._error(keys, message, help)
        return words

    def _mapped(
        self, column: ColumnShape, plain: Vocabulary, keys: tuple[Key, ...]
    ) -> dict[str, Label | None]:
        mapped = {}
        for word, value in column.values.items():
            try:
                mapped[str(word)] = None if typed(value) is None else plain.read(value)
            except BadCell as error:
                raise self._error((*keys, "values", word), error.cause, error.help) from None
        return mapped

    def _error(self, keys: tuple[Key, ...], message: str, help: str) -> InvalidInput:
        at = self._spec.document.locate("cases", self._index, *keys)
        return InvalidInput(BAD_DATASET.at(at, message, help))
