function [all_theta, labels] = oneVsAll(X, y, lambda, max_iter)
  % Train one classifier for each label in y, against all the others. Row k is for labels(k).
  if nargin < 3
    lambda = 0;
  end
  if nargin < 4
    max_iter = 400;
  end

  labels = unique(y);
  all_theta = zeros(length(labels), size(X, 2));
  for k = 1:length(labels)
    all_theta(k, :) = trainFminunc(X, double(y == labels(k)), lambda, max_iter)';
  end
end
