function [theta, p, J_history] = train(X, y, alpha, iterations)
  % Logistic regression by batch gradient descent.
  m = size(X, 1);
  theta = zeros(size(X, 2), 1);
  J_history = zeros(iterations, 1);
  for i = 1:iterations
    h = 1 ./ (1 + exp(-X * theta));
    J_history(i) = -(y' * log(h) + (1 - y)' * log(1 - h)) / m;
    theta = theta - alpha * X' * (h - y) / m;
  end
  p = X * theta >= 0;
end
