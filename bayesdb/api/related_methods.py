"""The methods of `Database` that prepare tables of events for training."""

from bayesdb.api.session import Session


class RelatedMethods(Session):
    pass
