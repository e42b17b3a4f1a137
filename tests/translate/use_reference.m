% Calls each reference function that workflow.m does not, on synthetic data.
t = (1:30)';
raw = [sin(t), cos(2 * t) * 10 + 3];
y = double(raw(:, 1) + 0.6 * sin(5 * t) > 0);
[scaled, mu, sigma] = featureNormalize(raw);
by_m = featureNormalize(raw, 0);
again = applyScaling(raw, mu, sigma);
[unit, low, span] = minMaxNormalize(raw);
terms = polynomialFeatures(scaled, 2);
X = addIntercept(scaled);
[J, grad] = costFunctionReg([0.1; 0.2; 0.3], X, y, 1);
[theta, history] = gradientDescent(X, y, zeros(3, 1), 0.5, 20, 1);
[all_theta, labels] = oneVsAll(X, y + (raw(:, 2) > 5), 1, 100);
classes = predictOneVsAll(all_theta, X, labels);
[w, costs, errors, converged] = trainPerceptron(X, y, zeros(3, 1), 0.5, 5);
fired = predictPerceptron(w, X);
