"""Results as data frames, for notebooks."""

from typing import TYPE_CHECKING, Any

from crawler.errors import UserError

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(table: Any) -> "DataFrame":
    """Rows, or a mapping of columns."""
    try:
        import pandas
    except ImportError:
        raise UserError("Data frames need pandas. Install it with `pip install pandas`.") from None
    return pandas.DataFrame(table)
