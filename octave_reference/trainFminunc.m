function [theta, cost, info, output] = trainFminunc(X, y, lambda, max_iter)
  % Minimise the logistic cost with fminunc, from theta = 0.
  if nargin < 3
    lambda = 0;
  end
  if nargin < 4
    max_iter = 400;
  end

  options = optimset('GradObj', 'on', 'MaxIter', max_iter);
  initial_theta = zeros(size(X, 2), 1);
  [theta, cost, info, output] = fminunc(@(t) costFunctionReg(t, X, y, lambda), initial_theta, options);
end
