function [theta, history] = gradientDescent(X, y, theta, alpha, iterations, lambda)
  % Batch gradient descent. history holds the cost after each step.
  if nargin < 6
    lambda = 0;
  end

  history = zeros(iterations, 1);
  for i = 1:iterations
    [J, grad] = costFunctionReg(theta, X, y, lambda);
    theta = theta - alpha * grad;  % every component moves at once
    history(i) = costFunctionReg(theta, X, y, lambda);
  end
end
