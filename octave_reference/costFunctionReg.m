function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % The logistic cost and its gradient, with a penalty on every weight but the intercept.
  m = length(y);
  [J, grad] = costFunction(theta, X, y);
  weights = theta(2:end);
  J = J + lambda / (2 * m) * sum(weights .^ 2);
  grad(2:end) = grad(2:end) + lambda / m * weights;
end
