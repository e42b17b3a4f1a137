% The whole workflow: tell RS/TV from RS/TSV cases by logistic regression, then score new cases.
% Run it with cwaNN.mat and CWANNbenno.mat in the current folder or on the path.

% One matrix for each class, with a row for each case.
load('cwaNN.mat');
X = addIntercept([parCWAtv; parCWAtsv]);
y = [ones(size(parCWAtv, 1), 1); zeros(size(parCWAtsv, 1), 1)];

% Gradient descent.
alpha = 0.1;
iterations = 1500;
[theta_descent, J_history] = gradientDescent(X, y, zeros(size(X, 2), 1), alpha, iterations);
fprintf('Gradient descent: cost %.6f after %d iterations\n', J_history(end), iterations);

% fminunc.
[theta, cost, info] = trainFminunc(X, y);
fprintf('fminunc: cost %.6f, exit flag %d\n', cost, info);

p = predict(theta, X);
accuracy = 100 * mean(p == y);
fprintf('Training accuracy: %.1f%%\n', accuracy);

% The test file holds one matrix, under any name.
test_file = struct2cell(load('CWANNbenno.mat'));
X_test = addIntercept(test_file{1});
h_test = hypothesis(theta, X_test);
p_test = predict(theta, X_test);
p_test_descent = predict(theta_descent, X_test);
for i = 1:length(h_test)
  fprintf('Test case %2d: h = %.4f, class %d\n', i, h_test(i), p_test(i));
end
