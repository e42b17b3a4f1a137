function [Z, mu, sigma] = standardise(X)
  % Give each column mean 0 and standard deviation 1.
  mu = mean(X);
  sigma = std(X);
  Z = (X - mu) ./ sigma;
end
