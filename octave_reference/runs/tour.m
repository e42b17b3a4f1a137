% Calls each function that workflow.m does not, on synthetic data, so that `octport migrate` can check them all.
addpath('..');

t = (1:30)';
raw = [sin(t), cos(2 * t) * 10 + 3];
y = double(raw(:, 1) + 0.6 * sin(5 * t) > 0);

[scaled, mu, sigma] = featureNormalize(raw);
by_m = featureNormalize(raw, 0);
again = applyScaling(raw, mu, sigma);
[unit, low, span] = minMaxNormalize(raw);
terms = polynomialFeatures(scaled, 2);
X = addIntercept(scaled);

[descended, p_descent] = descendAndPredict(X, y, 0.5, 20, 1);
[fitted, p_fit] = fitAndPredict(X, y, 1, 'on');
trained = surveyed(X, y, 1, 'fminunc');
[all_theta, classes] = classifyAndPredict(X, y + (raw(:, 2) > 5), 1);
[w, costs, errors, converged] = trainPerceptron(X, y, zeros(3, 1), 0.5, 5);
fired = predictPerceptron(w, X);
fprintf('Training accuracy: %.1f%% by descent, %.1f%% by fminunc\n', 100 * mean([p_descent, p_fit] == y));

options = optimset('GradObj', 'on', 'MaxIter', 10);
lowest = [minimise(@bowl, [1; 1], options), minimise(@himmelblau, [0; 0], options), ...
          minimise(@rosenbrock, [0; 0], options)];
fprintf('After 10 iterations: (%.4f, %.4f)\n', lowest);
