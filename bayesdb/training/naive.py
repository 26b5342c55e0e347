"""The textbook model: one term for each attribute, each with a weight of 1."""

from bayesdb.model.attributes import Attribute, Kind
from bayesdb.model.terms import CategoryTerm, Estimate, Form, GaussianTerm, Term, WordTerm
from bayesdb.model.tokens import Tokens
from bayesdb.training.options import TrainingOptions


def naive_term(attribute: Attribute, options: TrainingOptions, rows: float) -> Term:
    if attribute.kind == Kind.NUMBER:
        return GaussianTerm(attribute)
    if attribute.kind != Kind.TEXT:
        return CategoryTerm(attribute, (naive_estimate(attribute, options, rows),))
    return WordTerm(
        attribute,
        (naive_estimate(attribute, options, rows),),
        chosen_tokens(options),
        sizes=tuple(range(1, (options.ngrams or 1) + 1)),
        once=options.text_model == "bernoulli",
    )


def naive_estimate(attribute: Attribute, options: TrainingOptions, rows: float) -> Estimate:
    form = Form.LIMIT if options.alpha == 0 else Form.LIKELIHOOD
    if attribute.kind == Kind.TEXT and options.text_model in (Form.BERNOULLI, Form.COMPLEMENT):
        form = Form(options.text_model)
    if m := options.m_value(rows):
        return Estimate(form, m=m)
    return Estimate(form, alpha=1.0 if options.alpha is None else float(options.alpha))


def chosen_tokens(options: TrainingOptions) -> Tokens:
    return Tokens(
        at_spaces=options.tokens == "spaces",
        keep_case=options.case_sensitive,
        stop_words=options.stop_word_list(),
    )
