function [all_theta, predictions] = classifyAndPredict(X, y, lambda)
  % One-vs-all, and its predictions for the training set.
  [all_theta, labels] = oneVsAll(X, y, lambda);
  predictions = predictOneVsAll(all_theta, X, labels);
end
