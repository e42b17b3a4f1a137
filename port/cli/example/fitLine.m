function [theta, history] = fitLine(x, y, alpha, iterations)
  % Fit y = theta(1) + theta(2) * z by gradient descent, where z is x in standard units.
  m = length(y);
  z = (x - mean(x)) / std(x);
  X = [ones(m, 1), z];
  theta = zeros(2, 1);
  history = zeros(iterations, 1);
  for k = 1:iterations
    residual = X * theta - y;
    history(k) = sum(residual .^ 2) / (2 * m);
    theta = theta - alpha / m * X' * residual;
  end
end
