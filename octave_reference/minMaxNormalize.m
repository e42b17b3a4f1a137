function [X_norm, low, span] = minMaxNormalize(X)
  % Scale each column to run from 0 to 1.
  low = min(X, [], 1);
  span = max(X, [], 1) - low;
  span(span == 0) = 1;
  X_norm = applyScaling(X, low, span);
end
