function [theta, predictions, history] = descendAndPredict(X, y, alpha, iterations, lambda)
  % Gradient descent from theta = 0, and its predictions for the training set.
  [theta, history] = gradientDescent(X, y, zeros(size(X, 2), 1), alpha, iterations, lambda);
  predictions = predict(theta, X);
end
