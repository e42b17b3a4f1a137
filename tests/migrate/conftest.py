import textwrap

import pytest


@pytest.fixture(scope="session")
def write():
    def files(root, texts):
        for name, text in texts.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return root

    return files


@pytest.fixture(scope="session")
def contents():
    return lambda root: {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


@pytest.fixture(scope="session")
def regression(write):
    """Writes a small course: a script with data, a shared folder, a handle and random numbers."""
    texts = {
        "week1/points.txt": "1 2.1\n2 3.9\n3 6.2\n4 7.8\n",
        "week1/fit.m": """
            clear all; close all; clc
            addpath ../common
            data = load('points.txt');
            X = [ones(rows(data), 1), data(:, 1)]; y = data(:, 2);
            lambda = 0.5;
            start = randomStart(2);
            plot(X(:, 2), y, 'rx'); pause;
            theta = descend(@(t) ridgeCost(t, X, y, lambda), start, 150);
            fprintf('theta: %.4f %.4f\\n', theta);
            small = ridgeCost([0; 1], X(1:3, :), y(1:3), 0)
            fprintf('%g\\n', clipped(2), clipped(0.5));
        """,
        "week1/ridgeCost.m": """
            function [J, grad] = ridgeCost(theta, X, y, lambda)
              % Squared error with a ridge penalty.
              m = rows(X);
              miss = X * theta - y;
              J = (miss' * miss + lambda * sum(theta(2:end) .^ 2)) / (2 * m);
              grad = (X' * miss + lambda * [0; theta(2:end)]) / m;
            end
        """,
        "week1/randomStart.m": "function t = randomStart(n)\n  t = randn(n, 1) / 10;",
        "week1/clipped.m": """
            function x = clipped(x)
              if x > 1
                x = 1;
              elseif x < 0
                x = 0;
              end
            end
        """,
        "common/descend.m": """
            function theta = descend(f, theta, steps)
              for k = 1:steps
                [~, grad] = f(theta);
                theta -= 0.1 * grad;
              endfor
            endfunction
        """,
    }
    return lambda root, extra=(): write(root, texts | dict(extra))
