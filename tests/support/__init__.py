import pytest

pytest.register_assert_rewrite(f"{__name__}.guard", f"{__name__}.project")
