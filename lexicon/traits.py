"""The five traits, their seventeen facets, and the kinds of statement, as in the codebook."""

from typing import NamedTuple

#: In the order of every array, table and page.
TRAITS = ("extraversion", "agreeableness", "conscientiousness", "intellect", "emotional_stability")

KINDS = ("description", "habit", "episode", "feeling", "taste")


class Facet(NamedTuple):
    trait: str
    #: The codebook's abbreviation.
    code: str
    #: What a person at each pole is called.
    high: str
    low: str


#: The fifteen of the BFI-2 (Soto and John 2017), with honesty and modesty.
FACETS = {
    "sociability": Facet("extraversion", "soc", "sociable", "reserved"),
    "assertiveness": Facet("extraversion", "asr", "assertive", "deferential"),
    "energy": Facet("extraversion", "ene", "lively", "subdued"),
    "compassion": Facet("agreeableness", "com", "kind", "unkind"),
    "respectfulness": Facet("agreeableness", "res", "courteous", "quarrelsome"),
    "trust": Facet("agreeableness", "tru", "forgiving", "suspicious"),
    "honesty": Facet("agreeableness", "hon", "honest", "deceitful"),
    "modesty": Facet("agreeableness", "mod", "modest", "vain"),
    "organization": Facet("conscientiousness", "org", "methodical", "disorderly"),
    "productiveness": Facet("conscientiousness", "pro", "hard-working", "idle"),
    "responsibility": Facet("conscientiousness", "rsp", "dutiful", "reckless"),
    "curiosity": Facet("intellect", "cur", "curious", "incurious"),
    "aesthetics": Facet("intellect", "aes", "fond of the arts", "indifferent to the arts"),
    "imagination": Facet("intellect", "ima", "original", "conventional"),
    "calm": Facet("emotional_stability", "cal", "calm", "anxious"),
    "contentment": Facet("emotional_stability", "con", "cheerful", "melancholy"),
    "temper": Facet("emotional_stability", "tem", "even-tempered", "irritable"),
}
