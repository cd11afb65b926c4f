"""How right `profiler study correlate` is. Run it with ``python -m benchmarks.discoveries``."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import SHARED
from crawler.files.tables import read_table
from profiler.study.corpus.authors import read_authors
from profiler.study.corpus.encoding import EncodedCorpus, read_corpus
from profiler.study.corpus.variables import Variable
from profiler.study.correlation.design import design
from profiler.study.correlation.differential import correlate, examine, regress
from profiler.study.correlation.features import ngram_features
from profiler.study.correlation.settings import Settings

BLOGS = SHARED / "blogs"
SHUFFLES = 200


def agreement_with_dlatk(corpus: EncodedCorpus) -> None:
    settings = Settings(min_share=0.05, min_words=500, anscombe=False)
    study = correlate(corpus.take(range(500)), BLOGS / "authors.csv", "age", "gender", settings)
    ours = {finding.feature: finding.beta for finding in study.findings()}
    theirs = list(read_table(BLOGS / "dlatk_age_betas.csv", ["feature", "beta"]))
    pairs = [(ours[row["feature"]], row.number("beta")) for row in theirs if row["feature"] in ours]
    r = np.corrcoef(np.array(pairs).T)[0, 1]
    print(f"DLATK's coefficients of age: r = {r:.4f} over {len(pairs)} of {len(theirs)} words\n")


def false_discoveries(corpus: EncodedCorpus, settings: Settings) -> None:
    """Count the shuffles of an outcome in which anything at all is significant."""
    table = read_authors(BLOGS / "authors.csv")
    age, gender, industry = (
        table.variable(name, corpus.authors) for name in ("age", "gender", "industry")
    )
    technical = industry.values == industry.levels.index("Technology")
    rare = Variable(
        f"in technology ({technical.mean():.0%})", "binary", technical * 1.0, ("n", "y")
    )
    features = ngram_features(corpus, settings)
    rules = [
        replace(settings, correction=correction, alpha=alpha, saddlepoint=checked)
        for correction, alpha in [("bonferroni", 0.001), ("bonferroni", 0.05), ("fdr", 0.05)]
        for checked in (True, False)
    ]
    random = np.random.default_rng(0)
    for outcome, control in [(age, gender), (gender, age), (rare, age)]:
        plan = design(outcome, [control])
        regression = regress(features, plan)
        real = [
            examine(features, plan, regression, rule)[0].significant.sum() for rule in rules[:2]
        ]
        false = np.zeros(len(rules), int)
        for _ in range(SHUFFLES):
            plan = design(outcome.take(random.permutation(len(corpus.authors))), [control])
            results = (examine(features, plan, regression, rule)[0] for rule in rules)
            false += [result.significant.any() for result in results]
        cells = (f"{ours} ({alone})" for ours, alone in [*false.reshape(-1, 2), real])
        print(f"| {len(corpus.authors):,} | {outcome.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    blogs = read_corpus(BLOGS / "messages.csv.gz")
    agreement_with_dlatk(blogs)
    print(f"Shuffles of {SHUFFLES} with a discovery. In brackets, by the t-test alone.\n")
    print("| Authors | Outcome | Bonferroni .001 | Bonferroni .05 | FDR .05 | Real discoveries |")
    print("| --- " * 6 + "|")
    false_discoveries(blogs.take(range(500)), Settings(min_share=0.05))
    false_discoveries(blogs, Settings())
