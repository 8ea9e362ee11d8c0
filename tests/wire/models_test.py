import pytest

from jevc.wire.models import is_alias, same_model


@pytest.mark.parametrize(
    ("pinned", "served"),
    [
        ("jev-1.14.0", "jev-1.14.0"),
        ("jev-1.14.0", "typesafe/jev-1.14-20261014"),
        ("jev-1.14.0", "typesafe-ai/jev-1.14.0"),
        ("typesafe/jev-1.14", "typesafe/jev-1.14-20261014"),
        ("openrouter/typesafe/jev-1.14", "jev-1.14.0"),
        ("jev-latest", "jev-1.13.0"),
        ("typesafe-ai/jev", "typesafe-ai/jev"),
        ("Org/Open-Model", "org/open-model"),
        ("local/org/open-model", "org/open-model"),
        ("open-model", "open-model:latest"),
    ],
)
def test_spellings_of_one_model(pinned, served):
    assert same_model(pinned, served)


@pytest.mark.parametrize(
    ("pinned", "served"),
    [
        ("jev-1.14.0", "jev-1.13.0"),
        ("jev-1.14.0", "jev-1.14.1"),
        ("jev-1.1.0", "jev-1.14.0"),
        ("jev-1.14.0", "jev-latest"),
        ("jev-1.14.0", "somebody/jev-1.14.0"),
        ("typesafe/jev-1.14-20261014", "typesafe/jev-1.14-20261120"),
        ("jev-latest", "databricks-openjev-qwen35-4b"),
        ("org/open-model", "other/open-model"),
        ("open-model", "big-open-model"),
        ("open-model", "jev-1.14.0"),
        ("open-model", ""),
    ],
)
def test_different_models(pinned, served):
    assert not same_model(pinned, served)


def test_only_a_name_that_can_move_is_an_alias():
    assert all(map(is_alias, ["jev-latest", "jev-preview", "typesafe-ai/jev", "open:latest"]))
    assert not any(map(is_alias, ["jev-1.14.0", "typesafe/jev-1.14", "org/open-model"]))
