"""The methods text of an exported cohort: versions, settings, measurement and citations."""

import re
from collections import Counter

from lexicon.markers import default_lexicon
from lexicon.version import MENTIONS_VERSION
from profiler import __version__
from profiler.analysis.biography import MIN_WORDS, SIGNS
from profiler.cohort.kappa import coder_agreement
from profiler.cohort.study import Cohort
from profiler.cohort.tables import sections
from profiler.profiles.wording import trust
from profiler.progress import counted
from profiler.render.tables import Table
from profiler.traits import CAVEAT

_REFERENCES = """\
- McCrae, R. R., & Costa, P. T. (1989). Reinterpreting the Myers-Briggs Type Indicator from the \
perspective of the five-factor model of personality. *Journal of Personality*, 57, 17–40.
- Poddar, S., Kattagoni, V., & Singh, N. (2015). Personality mining from biographical data with \
the "adjectival marker" technique. *Proceedings of Biographical Data in a Digital World*.
- Saucier, G., & Goldberg, L. R. (1996). Evidence for the Big Five in analyses of familiar English \
personality adjectives. *European Journal of Personality*, 10, 61–77.
"""
_NAMED_SOURCES = 5


def methods_text(cohort: Cohort) -> str:
    blocks = [
        "# Methods",
        *map(
            _escaped,
            [_corpus(cohort), _analysis(cohort) + _coding(cohort), _scoring(cohort), CAVEAT],
        ),
    ]
    for section in sections(cohort.measurement):
        blocks += [f"## {section.heading}", *map(_markdown, section.tables), _escaped(section.note)]
    return "\n\n".join([*blocks, "## References", _REFERENCES])


def _corpus(cohort: Cohort) -> str:
    used = [pair for member in cohort.members for pair in member.pages]
    sources = Counter(page.source for page, _ in used)
    named = [f"{source} ({count:,})" for source, count in sources.most_common(_NAMED_SOURCES)]
    named += ["others"] * (len(sources) > _NAMED_SOURCES)
    days = sorted({page.fetched_at[:10] for page, _ in used})
    text = f"We profiled {counted(len(cohort.members), 'person', 'people')}"
    if cohort.selection.where:
        text += f" (selected by {', '.join(cohort.selection.where)})"
    text += f" with adjectival {__version__}."
    if used:
        when = f"on {days[0]}" if len(days) == 1 else f"from {days[0]} to {days[-1]}"
        text += (
            f" The text was {counted(sum(words for _, words in used), 'word')} in "
            f"{counted(len(used), 'page')} from {', '.join(named)}, stored {when}."
        )
    if limits := cohort.selection.describe():
        text += f" It was limited to {limits}."
    return (
        f"{text} A sentence that several pages repeat was counted once. People with under "
        f"{MIN_WORDS} words of usable text got no scores "
        f"({len(cohort.members) - cohort.measurement.scored:,} of {len(cohort.members):,})."
    )


def _analysis(cohort: Cohort) -> str:
    mentions = [mention for member in cohort.members for mention in member.mentions]
    markers = f"a lexicon of our own, of {counted(len(cohort.lexicon), 'word')}"
    if cohort.lexicon == default_lexicon():
        published = len(cohort.lexicon.published())
        markers = (
            f"the {published} adjectives of Saucier and Goldberg (1996) and "
            f"{len(cohort.lexicon) - published:,} words with loadings derived from theirs"
        )
    return (
        f"Statements were found by {cohort.reader.wording}. "
        f"Trait words were {markers} (fingerprint {cohort.lexicon.fingerprint}). Analyser "
        f"{MENTIONS_VERSION} decided whom each occurrence was about. Of {len(mentions):,} "
        f"mentions, {sum(one.about in SIGNS for one in mentions):,} described the person, and "
        f"{sum(one.product_about is not None for one in mentions):,} carry our own coding."
    )


def _coding(cohort: Cohort) -> str:
    pairs = [pair for member in cohort.members for pair in member.blind_codings]
    if not pairs:
        return ""
    found = coder_agreement(pairs)
    return (
        f" On {counted(found.coded, 'mention')} that we coded blind, agreement with the analyser "
        f"was {found.agreement:.0%} and Cohen's kappa {found.kappa:.2f}. On whether a mention "
        f"describes the person, kappa was {found.kappa_describes:.2f}."
    )


def _scoring(cohort: Cohort) -> str:
    model = cohort.model
    seen = sum(member.profile.held_out for member in cohort.members)
    return (
        f"Scores are the log-odds of a high label by the {model.method} method (model fingerprint "
        f"{model.fingerprint}): {model.scorer.wording}. Where labels are MBTI types, their "
        f"letters stand for four of the Big Five (McCrae & Costa 1989). {trust(model)} Of our "
        f"people, {seen:,} were in its training data, and each was scored by the fold that "
        "had not seen them. Standard errors come from 16 balanced half-samples of a person's "
        "paragraphs. Reference percentiles are among the training people's held-out scores. "
        "Reliability is the correlation between odd and even paragraphs, with the Spearman-Brown "
        "correction."
    )


def _markdown(table: Table) -> str:
    rows = [table.header, ["---"] * len(table.header), *table.rows]
    lines = ["| " + " | ".join(map(_escaped, row)) + " |" for row in rows]
    return "\n".join([f"**{_escaped(table.title)}**\n", *lines])


def _escaped(text: str) -> str:
    """Names and columns come from users and the web, and must not turn into markup."""
    inert = re.sub(r"&(?=\S)", "&amp;", " ".join(text.split())).replace("<", "&lt;")
    return re.sub(r"[\\`*_|]|\](?=[(\[:])", r"\\\g<0>", inert)
