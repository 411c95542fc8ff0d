"""From a warped GP to expected seconds, by a log-linear link that is checked against the labels.

A warped Gaussian's mean rests on its upper tail, where the warp has seen no label: with a second
mode or many ties, that tail is absurd. So a total takes from the GP only its latent function f:

    E[rate | f] = exp(intercept + elasticity × f + the noise's share)

The elasticity is that of the labels' own total under a shift of f. The intercept makes the labels'
leave-one-out predictions add up to the time that they took, each weighted by the share of the job
that it stands for: the ratio estimator of survey sampling, as in prediction-powered inference.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logsumexp

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.columns import TOKENS, WEIGHT
from gpal.learning.models.recipes import typical_rates

_MOST_NOISE = 1.0  # on the log scale. More is a second mode of quick times, which adds no hours.
_OUTLIER = 4.0  # standard deviations: no work, but a break that escaped its flag
_PRIOR_LABELS = 10  # imagined ones that vary just as the model says
_MISFIT = 0.25  # how far the log of the ratio is expected to lie from zero


@dataclass(frozen=True)
class Calibration:
    intercept: float
    elasticity: float
    #: The labels' variance about their predictions, over the model's.
    dispersion: float = 1.0
    #: The variance of the intercept, beyond what the posterior has for the level.
    level_variance: float = 0.0

    @classmethod
    def of(cls, posterior: Posterior, held_out: tuple[Inputs, Floats] | None = None) -> Self:
        """Calibrate on the labels, and on any `held_out` inputs and rates that it has not seen."""
        gp, (inputs, residuals) = posterior.gp, posterior.sample()
        warped = gp.prior_mean(inputs) + residuals
        errors, variance = posterior.leave_one_out() if len(inputs) else np.zeros((2, 0))
        centres, rates = warped - errors, gp.warp.inverse(warped)
        if held_out and len(held_out[0]):
            more = posterior.predict(held_out[0])
            inputs, rates = Inputs.concatenate([inputs, held_out[0]]), np.append(rates, held_out[1])
            centres = np.append(centres, more.latent_mean)
            variance = np.append(variance, more.latent_variance + more.noise)
        noise = gp.noise_variance(inputs)
        predicted = Predictive(centres, (variance - noise).clip(0), noise, gp.warp)
        rates = np.minimum(rates, gp.warp.inverse(centres + _OUTLIER * np.sqrt(variance)))
        link = cls._link(posterior, rates, inputs[TOKENS])
        if len(inputs) < FIRST_FIT:
            return link
        # A pick has no sampling weight. Leaving it out would cost more than its bias does.
        weights = np.where(inputs[WEIGHT] > 0, inputs[WEIGHT], 1.0)
        return link._checked(predicted, rates, inputs[TOKENS], weights)

    def moments(self, rates: Predictive, tokens: Floats) -> tuple[Floats, Floats]:
        """Return the mean and the variance of each segment's seconds."""
        latent = self.elasticity**2 * rates.latent_variance
        noise = np.minimum(self.elasticity**2 * rates.noise, _MOST_NOISE)
        exponent = self.intercept + self.elasticity * rates.latent_mean + (latent + noise) / 2
        mean = tokens * np.exp(exponent)
        relative = np.expm1(latent) + self.dispersion * np.exp(latent) * np.expm1(noise)
        return mean, mean**2 * relative

    def pair_covariance(self, mean: Floats, latent_covariance: Floats) -> float:
        """Return the covariance of two segments' seconds over their means, averaged over pairs.

        The mean over a sample's pairs estimates that over the whole job's.
        """
        if len(mean) < 2:
            return 0.0
        relative = np.expm1(self.elasticity**2 * latent_covariance)
        np.fill_diagonal(relative, 0.0)
        return max(float(mean @ relative @ mean / (mean.sum() ** 2 - mean @ mean)), 0.0)

    @classmethod
    def _link(cls, posterior: Posterior, rates: Floats, tokens: Floats) -> Self:
        """Return the tangent to the inverse warp. Typical rates make up for too few labels."""
        warp, weights = posterior.gp.warp, tokens * len(tokens) / max(tokens.sum(), 1)
        if (lacking := FIRST_FIT - len(rates)) > 0:
            typical, shares = typical_rates(warp, float(posterior.gp.mean.value))
            rates, weights = np.append(rates, typical), np.append(weights, lacking * shares)
        elasticity = warp.elasticity(rates, weights)
        on_tangent = logsumexp(elasticity * warp.forward(rates), b=weights)
        return cls(float(np.log(weights @ rates) - on_tangent), elasticity)

    def _checked(
        self, predicted: Predictive, rates: Floats, tokens: Floats, weights: Floats
    ) -> Self:
        mean, variance = self.moments(predicted, tokens)
        ratio = weights @ (tokens * rates) / (weights @ mean)
        squares = (tokens * rates / ratio - mean) ** 2
        size = weights.sum() ** 2 / (weights @ weights)  # Kish's effective sample size
        found = weights**2 @ squares / (weights**2 @ variance)
        dispersion = (size * found + _PRIOR_LABELS) / (size + _PRIOR_LABELS)
        error = dispersion * weights**2 @ variance / (weights @ mean) ** 2
        # A ratio within its own noise is partly believed, and one far beyond it wholly.
        misfit = max(_MISFIT**2, np.log(ratio) ** 2 - error)
        trust = misfit / (misfit + error)
        known = self.elasticity**2 / (1 / predicted.noise).sum()
        return replace(
            self,
            intercept=float(self.intercept + trust * np.log(ratio)),
            dispersion=float(dispersion),
            level_variance=float(max(trust * error - known, 0.0)),
        )
