function p = predictOneVsAll(all_theta, X, labels)
  % For each row of X, the label whose classifier is surest.
  % The scores rank as h does, and do not tie where h rounds to 1.
  scores = X * all_theta';
  [top, best] = max(scores, [], 2);
  p = labels(best);
end
