"""Two texts' agreement as a table, for evaluations and cohorts alike."""

from profiler.render.tables import Table, figure
from profiler.training.agreement import Agreement
from profiler.traits import title


def agreement_table(pair: Agreement) -> Table:
    rows = [
        [
            title(trait),
            figure(r, ".2f"),
            figure(pair.shift[trait], "+.3f"),
            figure(pair.change[trait]),
        ]
        for trait, r in pair.correlation.items()
    ]
    header = ["Trait", "Correlation", "Shift in probability", "Mean absolute change"]
    return Table(header, rows, f"For {pair.people:,} people: {pair.first}, and {pair.second}")
