"""gettext's rules for choosing among a message's plural forms."""

import gettext
import re
from collections import defaultdict
from typing import NamedTuple, Self

from babel.messages.plurals import PLURALS

from gpal.languages import primary

_RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_EXAMPLES = 4


class PluralForms(NamedTuple):
    #: As a catalogue's header states it.
    rule: str
    #: For each form, the first numbers that take it.
    examples: list[list[int]]

    @classmethod
    def parse(cls, rule: str) -> Self | None:
        """Return the forms of a rule, or None if it is not one, as in a template."""
        if not (parts := _RULE.match(rule)):
            return None
        numbers = defaultdict(list)
        try:
            form_of = gettext.c2py(parts[2].strip())
            for number in (*range(1, 200), 0, 1_000_000):
                numbers[form_of(number)].append(number)
        except (ValueError, ArithmeticError):
            return None
        return cls(rule, [numbers[form][:_EXAMPLES] for form in range(int(parts[1]))])

    @classmethod
    def of_language(cls, tag: str) -> Self | None:
        """Return a language's forms, as Babel has them from CLDR."""
        if not (known := PLURALS.get(tag.replace("-", "_")) or PLURALS.get(primary(tag))):
            return None
        count, expression = known
        # gettext's catalogues do without CLDR's form for millions in French, Spanish and the like.
        if count == 3 and "1000000" in expression:
            count, expression = 2, "(n != 1)" if gettext.c2py(expression)(0) else "(n > 1)"
        return cls.parse(f"nplurals={count}; plural={expression};")

    def is_singular(self, form: int) -> bool:
        return len(self.examples) > 1 and 1 in self.examples[form]


#: What gettext assumes where a catalogue states no rule.
ENGLISH = PluralForms("nplurals=2; plural=(n != 1);", [[1], [2, 3, 4, 5]])
