"""Learn six emotions from headlines with a string kernel, and read what the kernel learned.

    python examples/emotions.py headlines.tsv

The table has a column `text`, and one for each emotion, as SemEval-2007 Task 14's headlines do.
"""

import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import gpal

EMOTIONS = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]

table = pd.read_csv(sys.argv[1], sep="\t")
train, test = train_test_split(table, test_size=0.2, random_state=0)

model = gpal.TextRegressor(model="string").fit(train["text"], train[EMOTIONS])
medians, deviations = model.predict(test["text"], return_std=True)

for emotion, median, deviation in zip(EMOTIONS, medians.T, deviations.T, strict=True):
    r = np.corrcoef(median, test[emotion])[0, 1]
    print(f"{emotion}: r {r:.2f}, typical deviation {deviation.mean():.1f}")
for name, value in model.hyperparameters_.items():
    if "decay" in name or "order" in name:
        print(name, np.round(value, 3))
print(f"log marginal likelihood {model.log_marginal_likelihood_:.1f}")
