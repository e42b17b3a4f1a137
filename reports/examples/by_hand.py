"""A port of coursework/ with two common mistakes left in, to show a failing report."""

import numpy as np


def train(X, y, alpha, iterations):
    """Logistic regression by batch gradient descent."""
    m, n = X.shape
    theta = np.zeros(n)
    J_history = np.zeros(iterations)
    for i in range(iterations):
        h = 1 / (1 + np.exp(-X @ theta))
        J_history[i] = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m
        for j in range(n):
            h = 1 / (1 + np.exp(-X @ theta))
            theta[j] -= alpha * X[:, j] @ (h - y) / m
    p = X @ theta >= 0
    return theta, p, J_history


def standardise(X):
    """Give each column mean 0 and standard deviation 1."""
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    Z = (X - mu) / sigma
    return Z, mu, sigma
