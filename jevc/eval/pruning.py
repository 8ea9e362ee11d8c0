"""Which recorded answers are worth keeping. One was paid for, whichever model is pinned today."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from jevc.cases.recording import Entry, answer_key
from jevc.cases.replay import Replay
from jevc.eval.calls import subjects_of
from jevc.program.model import Program
from jevc.wire.models import is_alias, is_jev, same_model

Name = tuple[str, str]  # a case and a decision that an answer is for

_JEV_ALIASES = ("jev", "jev-latest", "jev-preview")


class Needs(NamedTuple):
    """What the specs that share a recording ask."""

    runs: Sequence[tuple[Program, Replay]]
    replaced: Collection[str] = ()  # the keys of answers that now stand under another key
    is_guest: bool = False  # the first run is of a model that its spec does not pin

    @property
    def are_known(self) -> bool:
        return not any(run.case_findings for _, run in self.runs)

    def kept(self, entries: Mapping[str, Entry], prune: bool) -> tuple[list[Entry], bool]:
        """The entries to write, and whether any is spare: sound, and of a model not pinned."""
        names = self._needed()
        unneeded = {}
        for key, entry in entries.items():
            if key not in names and key not in self.replaced:
                unneeded[key] = entry
        spares = self._spares(unneeded, set(names.values()))
        names.update(spares)
        kept = []
        for key, entry in entries.items():
            if key in names:
                case, decision = names[key]
                kept.append(entry._replace(case=case, decision=decision))
            elif not prune:
                kept.append(entry)
        return kept, bool(spares or (self.is_guest and kept))

    def _needed(self) -> dict[str, Name]:
        """The first name in order, so that the bytes do not depend on which spec ran last."""
        names: dict[str, Name] = {}
        for _, run in self.runs:
            for case, subject in subjects_of(run.cases):
                for id, key in subject.keys.items():
                    names[key] = min((case, id), names.get(key, (case, id)))
        return names

    def _spares(self, unneeded: Mapping[str, Entry], in_use: set[Name]) -> dict[str, Name]:
        spares: dict[str, Name] = {}
        for program, run in self.runs:
            for entry, name, _ in _under_other_names(program, run, unneeded):
                spares[entry.key] = min(name, spares.get(entry.key, name))
        for key, entry in unneeded.items():
            # With no usage, the name that was asked for is lost, so the key cannot be checked.
            name = (entry.case, entry.decision)
            if entry.usage is None and name in in_use and not self._is_pinned(entry.model):
                spares.setdefault(key, name)
        return spares

    def _is_pinned(self, served: str) -> bool:
        return any(same_model(program.model, served) for program, _ in self.runs)


def adoptable(program: Program, run: Replay) -> dict[str, Entry]:
    """Missing answers that this very model gave under an alias: by their old key, with the new."""
    if is_alias(program.model) or not any(replayed.missing for replayed in run.cases):
        return {}
    entries = run.recording.entries
    adopted = {}
    for entry, _, needed in _under_other_names(program, run, entries):
        if needed not in entries and same_model(program.model, entry.model):
            usage = entry.usage and entry.usage._replace(asked=program.model)
            adopted[entry.key] = entry._replace(key=needed, usage=usage)
    return adopted


def _under_other_names(
    program: Program, run: Replay, entries: Mapping[str, Entry]
) -> Iterator[tuple[Entry, Name, str]]:
    """The answers to today's questions from other models, each with the pinned model's key."""
    for model in sorted(_models_asked(entries.values()) - {program.model}):
        for case, subject in subjects_of(run.cases):
            for id, needed in subject.keys.items():
                key = answer_key(model, subject.state, program.decisions[id].question)
                if key in entries:
                    yield entries[key], (case, id), needed


def _models_asked(entries: Iterable[Entry]) -> set[str]:
    models = set()
    unsure = set()
    for entry in entries:
        if entry.usage:
            models.add(entry.usage.asked or entry.model)
        else:
            unsure.add(entry.model)
    if any(map(is_jev, unsure)):
        models.update(_JEV_ALIASES)
    return models | unsure
