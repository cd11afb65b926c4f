"""The methods text of a cohort: who and what was read, how, and what that was tested against."""

import re
from collections import Counter

import numpy as np

from lexicon.markers import default_lexicon
from lexicon.version import MENTIONS_VERSION
from profiler import __version__
from profiler.analysis.biography import SIGNS
from profiler.analysis.finders import READER
from profiler.cohort.associations import PRIOR
from profiler.cohort.findings import findings
from profiler.cohort.kappa import coder_agreement, statement_agreement
from profiler.cohort.study import Cohort
from profiler.cohort.tables import sections
from profiler.cohort.variables import BORN, SOURCES, control_wording
from profiler.progress import abridged, counted, listed
from profiler.render.tables import Table
from profiler.traits import CAVEAT

REFERENCES = [
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6, 65–70.",
    "MacKinnon, J. G., & White, H. (1985). Some heteroskedasticity-consistent covariance matrix "
    "estimators with improved finite sample properties. Journal of Econometrics, 29, 305–325.",
    "McCrae, R. R., & Costa, P. T. (1989). Reinterpreting the Myers-Briggs Type Indicator from the "
    "perspective of the five-factor model of personality. Journal of Personality, 57, 17–40.",
    "Poddar, S., Kattagoni, V., & Singh, N. (2015). Personality mining from biographical data with "
    'the "adjectival marker" technique. Proceedings of Biographical Data in a Digital World.',
    "Rubenzer, S. J., & Faschingbauer, T. R. (2004). Personality, character, and leadership in the "
    "White House. Brassey's.",
    "Saucier, G., & Goldberg, L. R. (1996). Evidence for the Big Five in analyses of familiar "
    "English personality adjectives. European Journal of Personality, 10, 61–77.",
    "Soto, C. J., & John, O. P. (2017). The next Big Five Inventory (BFI-2). Journal of "
    "Personality and Social Psychology, 113, 117–143.",
]
_NAMED_SOURCES = 5


def methods_text(cohort: Cohort) -> str:
    blocks = ["# Methods"]
    blocks += [f"**{name}.** {_escaped(text)}" for name, text in method_paragraphs(cohort).items()]
    blocks.append(CAVEAT)
    if found := findings(cohort.associations):
        blocks += ["## Findings", *map(_escaped, found)]
    for section in sections(cohort):
        blocks += [f"## {section.heading}", *map(_markdown, section.tables), _escaped(section.note)]
    references = "".join(f"- {reference}\n" for reference in REFERENCES)
    return "\n\n".join([*blocks, "## References", references])


def method_paragraphs(cohort: Cohort) -> dict[str, str]:
    paragraphs = {
        "People": _people(cohort),
        "Text": _corpus(cohort),
        "Statements": _statements(cohort),
        "Trait words": _mentions(cohort),
        "Scores": _scoring(cohort),
        "What the method was tested against": _validation(cohort),
        "Associations": _associations(cohort),
    }
    return {name: text for name, text in paragraphs.items() if text}


def overview(cohort: Cohort) -> str:
    profiles = [member.profile for member in cohort.members]
    scored = cohort.measurement.scored
    return (
        f"In {counted(sum(one.words for one in profiles), 'word')} there are "
        f"{counted(sum(one.statements for one in profiles), 'statement')} about character. "
        f"{counted(scored, 'person has', 'people have')} scores, by the {cohort.model.method} "
        f"method. {_left_out(cohort)}"
    )


def _left_out(cohort: Cohort) -> str:
    if not (total := sum(map(len, cohort.left_out.values()))):
        return "Nobody was left out."
    reasons = "; ".join(f"{why} ({len(names):,})" for why, names in cohort.left_out.items())
    asked = total + cohort.measurement.scored
    return (
        f"Of the {asked:,} who were asked for, {counted(total, 'was', 'were')} left out: {reasons}."
    )


def _people(cohort: Cohort) -> str:
    text = f"We profiled {counted(len(cohort.members), 'person', 'people')}"
    if cohort.selection.where:
        text += f" (selected by {', '.join(cohort.selection.where)})"
    return f"{text} with adjectival {__version__}. {_left_out(cohort)}"


def _corpus(cohort: Cohort) -> str:
    if not (used := [pair for member in cohort.members for pair in member.pages]):
        return ""
    sources = Counter(page.source for page, _ in used)
    counts = [f"{source} ({count:,})" for source, count in sources.most_common()]
    named = abridged(counts, _NAMED_SOURCES, "others")
    days = sorted({page.fetched_at[:10] for page, _ in used})
    when = f"on {days[0]}" if len(days) == 1 else f"from {days[0]} to {days[-1]}"
    text = (
        f"The text was {counted(sum(words for _, words in used), 'word')} in "
        f"{counted(len(used), 'page')} from {listed(named)}, stored {when}."
    )
    if limits := cohort.selection.describe():
        text += f" It was limited to {limits}."
    if short := sum(bool(member.profile.missing_sources) for member in cohort.members):
        text += f" For {counted(short, 'person', 'people')}, a known source could not be fetched."
    return f"{text} A remark that several pages repeat was counted once."


def _statements(cohort: Cohort) -> str:
    rows = [one for member in cohort.members for one in member.statements]
    text = (
        "A statement is a sentence that says or plainly shows what its subject is like. Each "
        "points to the high or low pole of one or more of 17 facets: the 15 of the BFI-2 (Soto & "
        "John 2017), with honesty and modesty. Statements were found by "
        f"{(cohort.analyser.reader or READER).wording}, which gave "
        f"{sum(one.product is not None for one in rows):,}."
    )
    struck = sum(not one.cited.facets for one in rows)
    added = sum(one.product is None for one in rows)
    if coded := sum(one.cited.corrected for one in rows):
        text += (
            f" We struck out {struck:,}, added {added:,}, and checked or changed "
            f"{coded - struck - added:,}."
        )
    if pairs := [pair for member in cohort.members for pair in member.blind_sentences]:
        found = statement_agreement(pairs)
        text += (
            f" We coded {counted(found.blind, 'sentence')} blind, drawn from those that the reader "
            "found and those that it passed over, and weighted to stand for the whole text. "
            f"Against our coding, its precision was {found.precision:.2f}, its recall "
            f"{found.recall:.2f} and Cohen's kappa {found.kappa:.2f}. Of the statements that both "
            f"found, {found.right_pole:.0%} agreed on a trait and its pole."
        )
    return text


def _mentions(cohort: Cohort) -> str:
    lexicon = cohort.analyser.lexicon
    mentions = [mention for member in cohort.members for mention in member.mentions]
    markers = f"a lexicon of our own, of {counted(len(lexicon), 'word')}"
    if lexicon == default_lexicon():
        published = len(lexicon.published())
        markers = (
            f"the {published} adjectives of Saucier and Goldberg (1996), as used by Poddar et al. "
            f"(2015), and {len(lexicon) - published:,} words with loadings derived from theirs"
        )
    text = (
        f"Trait words were {markers} (fingerprint {lexicon.fingerprint}). Analyser "
        f"{MENTIONS_VERSION} decided whom each occurrence was about. Of {len(mentions):,} "
        f"mentions, {sum(one.about in SIGNS for one in mentions):,} described the person, and "
        f"{sum(one.product_about is not None for one in mentions):,} carry our own coding."
    )
    if not cohort.model.scorer.needs.labels:
        text += " A mention moves a portrait only where we recoded it or supplied the word."
    if pairs := [pair for member in cohort.members for pair in member.blind_mentions]:
        found = coder_agreement(pairs)
        text += (
            f" On {counted(found.coded, 'mention')} that we coded blind, agreement with the "
            f"analyser was {found.agreement:.0%} and Cohen's kappa {found.kappa:.2f}. On whether a "
            f"mention describes the person, kappa was {found.kappa_describes:.2f}."
        )
    return text


def _scoring(cohort: Cohort) -> str:
    model = cohort.model
    if not model.scorer.needs.labels:
        text = (
            f"Traits and facets were scored by the portrait method: {model.scorer.wording}. Where "
            "nothing is said, the score is 0."
        )
    else:
        seen = sum(member.profile.held_out for member in cohort.members)
        text = (
            f"A trait's score is the log-odds of a high label by the {model.method} method (model "
            f"fingerprint {model.fingerprint}): {model.scorer.wording}. Of our people, {seen:,} "
            "were in its training data, and each was scored by the fold that had not seen them. "
            "Standard errors come from 16 balanced half-samples of a person's paragraphs. A "
            "facet's score is the balance of its statements, log((high + 1) / (low + 1))."
        )
    return (
        f"{text} Reference percentiles are among {model.reference_set}. Reliability is the "
        "correlation between the scores of alternate passages, with the Spearman-Brown correction."
    )


def _validation(cohort: Cohort) -> str:
    model, said = cohort.model, []
    if cohort.analyser.reader is READER:
        said.append(
            "The reader was trained and tested on biographies that a language model had labelled "
            "by a codebook, and not on the work of human coders."
        )
    else:
        said.append(
            "The package's tests and its reference people had its own reader, and do not vouch for "
            "this one."
        )
    labels = f"the labels in {model.trained_on['labels']}"
    is_shipped = "described_as" in model.trained_on
    if is_shipped:
        labels = (
            "labels that are mostly crowd votes: the types that visitors to Personality Database "
            "gave to public figures, which largely follow the person's career"
        )
    mean = {measure: figures.get("mean") for measure, figures in model.performance.items()}
    use = "learned from" if model.scorer.needs.labels else "was compared with"
    said.append(f"The {model.method} method {use} {labels}.")
    said.append("The letters of MBTI types stand for four of the Big Five (McCrae & Costa 1989).")
    if None not in (mean.get("auc"), mean["accuracy"]):
        said.append(
            f"Over {model.trained_on['people']:,} people, none scored by a fit that had seen them, "
            f"its mean AUC was {mean['auc']:.2f}, where chance gives 0.50."
        )
    if is_shipped:
        said.append(
            "The package's model card also compares its scores with biographers' ratings of 30 US "
            "presidents (Rubenzer & Faschingbauer 2004)."
        )
    return " ".join([*said, "No score was validated against the person's own answers to a test."])


def _associations(cohort: Cohort) -> str:
    if not cohort.associations:
        return ""
    design = cohort.design
    held = list(dict.fromkeys(name for one in cohort.associations for name in one.controls))
    scales = "facet" if cohort.model.scorer.needs.labels else "trait or facet"
    said = [
        "Each score was regressed on each group or rating in turn, with both standardised. The raw "
        "regression has everyone, with equal weights. The adjusted one holds constant "
        f"{listed(list(map(control_wording, held)))}. Length is the log of the word count.",
        "The mix is the share of a person's words from each of the commonest sources."
        * (SOURCES in held),
        f"It weighs a person with k statements on the {scales} by k / (k + {PRIOR}), so someone of "
        "whom nothing is said is left out. Standard errors are the larger of HC3 (MacKinnon & "
        "White 1985) and the classical one. P-values are corrected by Holm's (1979) method over "
        "all the traits, facets and groups of one column. The intervals are not corrected.",
    ]
    scored = np.array([member.profile.traits is not None for member in cohort.members])
    own = {one.name: one.values for one in design.variables} | dict(design.controls)
    for name, values in own.items():
        if gaps := int(np.isnan(values.reshape(len(scored), -1)[scored]).any(axis=1).sum()):
            lacking = counted(gaps, "person has", "people have")
            said.append(f"{lacking} no {name}, and no part in the regressions that use it.")
    if unknown := int(np.isnan(design.born[scored]).sum()):
        fate = "they stay in, marked by an indicator" if BORN in held else "it is not held constant"
        lacking = counted(unknown, "person", "people")
        if BORN not in own:
            said.append(f"The year of birth of {lacking} is unknown, and {fate}.")
    return " ".join(filter(None, said))


def _markdown(table: Table) -> str:
    rows = [table.header, ["---"] * len(table.header), *table.rows]
    lines = ["| " + " | ".join(map(_escaped, row)) + " |" for row in rows]
    return "\n".join([f"**{_escaped(table.title)}**\n", *lines])


def _escaped(text: str) -> str:
    """Names and columns come from users and the web, and must not turn into markup."""
    inert = re.sub(r"&(?=\S)", "&amp;", " ".join(text.split()))
    inert = re.sub(r"<(?! )", "&lt;", inert)
    return re.sub(r"[\\`*|]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])", r"\\\g<0>", inert)
