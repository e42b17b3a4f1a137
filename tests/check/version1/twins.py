import numpy as np

import port


def classes(k):
    print(k)
    plain = {"number": k * np.array([[1, 2], [3, 4]]), "mask": [True, False], "small": 3, "text": "año"}
    nested = {"rows": ["ab", "cd"], "sparse": np.diag([k, 1]), "cell": [1j, []], "structs": [{"n": 1}, {"n": 2}]}
    return plain | nested | {"random": np.random.rand(2)}


def flat(x):
    return port.fminunc(lambda x: (3 * np.sum((x - [1, 2]) ** 4) + 3) / 3, x).x
