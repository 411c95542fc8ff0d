"""Choose which sentences to time, starting with no labels, and watch the predictions improve.

    python examples/post_editing.py en-es.tsv

The table has the columns `source`, `mt`, `seconds` and `mt_tokens`. The built-in prior was learned
from public studies such as WMT14's: for a fair score on one of them, add `prior="none"`.
"""

import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import gpal

table = pd.read_csv(sys.argv[1], sep="\t", keep_default_na=False)
table["rate"] = table["seconds"] / table["mt_tokens"]
pool, test = train_test_split(table, test_size=0.25, random_state=0)

learner = gpal.ActiveLearner(gpal.TextRegressor(timed=True), pool[["source", "mt"]])
for labels in range(0, 101, 20):
    predicted = learner.predict_distribution(test[["source", "mt"]])
    nlpd = -predicted.logpdf(test["rate"]).mean()
    mae = np.abs(predicted.median() - test["rate"]).mean()
    print(f"{labels} labels: NLPD {nlpd:.3f}, MAE {mae:.3f}")
    rows = learner.query(20)  # a translator would now post-edit these
    learner.teach(rows, pool["rate"].iloc[rows])
