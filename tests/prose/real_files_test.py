"""The front end on 31 instruction files of public projects, with model-labelled statements."""

import csv
import random
from functools import cache

import pytest

from jevc.prose.residual import residual
from tests.prose.random_prompts import check_any_text, without_scope
from tests.prose.support import load, reads_as_rule, resolved
from tests.support.machine import shared_data


@cache
def corpus():
    files = sorted(shared_data("instructions").glob("*.txt"))
    assert len(files) == 31
    return {file.name: load(file.read_bytes()) for file in files}


def flagged(set_name, class_name):
    with shared_data("instructions", "LABELS.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    chosen = [row for row in rows if (row["set"], row["class"]) == (set_name, class_name)]
    return [reads_as_rule(statement_at(row)) for row in chosen]


def statement_at(row):
    statements = corpus()[row["file"]].statements
    return [statement for statement in statements if statement.line <= int(row["line"])][-1]


def test_census_rules_are_caught():
    found = flagged("census", "pattern")
    assert len(found) == 57
    assert sum(found) >= 54


def test_obligations_are_caught():
    with shared_data("instructions", "OBLIGATIONS.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    caught = [row for row in rows if reads_as_rule(statement_at(row))]
    assert len(rows) == 157
    assert len(caught) >= 0.85 * len(rows)


def test_context_is_mostly_left_alone():
    found = flagged("sample", "context")
    assert len(found) == 78
    assert sum(found) <= len(found) / 4


def test_residual_loses_no_word_with_nothing_cited():
    for prose in corpus().values():
        text = prose.files[0].text
        body = text.split("\n---\n", 1)[1] if text.startswith("---\n") else text
        assert not prose.findings
        assert without_scope(residual(prose, resolved(prose, []))).split() == body.split()


@pytest.mark.slow
def test_any_statements_can_be_cited_and_accepted():
    for prose in corpus().values():
        check_any_text(prose.files[0].text, random.Random(0))
