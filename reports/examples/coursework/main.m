% Fit a small synthetic data set, and score it.
t = (1:40)';
X = [3 + sin(t), 5 + 2 * cos(3 * t)];
y = double(X(:, 1) + X(:, 2) + sin(7 * t) > 8);

Z = standardise(X);
[theta, p, J_history] = train([ones(40, 1), Z], y, 0.5, 200);
fprintf('Cost %.4f, accuracy %.1f%%\n', J_history(end), 100 * mean(p == y));
