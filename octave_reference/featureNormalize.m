function [X_norm, mu, sigma] = featureNormalize(X, ddof)
  % Give each column mean 0 and standard deviation 1. The variance is divided by m - ddof.
  if nargin < 2
    ddof = 1;
  end

  mu = mean(X, 1);
  sigma = std(X, 1 - ddof, 1);
  sigma(max(X, [], 1) - min(X, [], 1) == 0) = 1;  % a constant column has no spread to divide by
  X_norm = applyScaling(X, mu, sigma);
end
