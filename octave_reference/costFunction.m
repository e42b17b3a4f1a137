function [J, grad] = costFunction(theta, X, y)
  % The logistic cost and its gradient. X has its column of ones, and y is 0 or 1.
  m = length(y);
  h = sigmoid(X * theta);
  J = -(y' * log(h) + (1 - y)' * log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
