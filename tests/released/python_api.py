"""Observes `gpal.__all__`, and the predictive distributions that its classes return."""

import inspect

import numpy as np

import gpal

#: Of what scikit-learn's base classes bring, the rest depends on its version.
_INHERITED = "get_params", "set_params", "score"


def observe():
    X = np.random.default_rng(0).normal(size=(12, 2))
    model = gpal.GPRegressor().fit(X, np.exp(X[:, 0]))
    learner = gpal.ActiveLearner(model, X)
    instances = {
        "GPRegressor": model,
        "ActiveLearner": learner,
        "AsymmetricLinear": gpal.AsymmetricLinear(3),
        "Linex": gpal.Linex(-1),
    }
    found = {"__all__": sorted(gpal.__all__)}
    for name, instance in instances.items():
        found[name] = {"()": _signature(getattr(gpal, name)), **_members(instance)}
    # This default follows the model, so what counts is the one that a GPRegressor gets.
    found["ActiveLearner"]["()"]["strategy"]["default"] = learner._strategy
    for name in ("GPRegressor", "ActiveLearner"):
        found[f"{name}.predict_distribution()"] = _members(instances[name].predict_distribution(X))
    return found


def _members(instance):
    own = [vars(each) for each in type(instance).__mro__ if each.__module__.startswith("gpal")]
    names = {name for space in (vars(instance), *own) for name in space}
    names |= {name for name in _INHERITED if hasattr(instance, name)}
    members = {
        name: getattr(instance, name)
        for name in sorted(names)
        if not name.startswith("_") and not name.endswith("_request")
    }
    return {name: _signature(m) if callable(m) else "attribute" for name, m in members.items()}


def _signature(function):
    found = {"required": []}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found["*" if each.kind is each.VAR_POSITIONAL else "**"] = {}
            continue
        facts = found[each.name] = {}
        if each.kind is not each.KEYWORD_ONLY:
            facts["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            facts["keyword"] = True
        if each.default is each.empty:
            found["required"].append(each.name)
        else:
            facts["default"] = each.default
    return found
