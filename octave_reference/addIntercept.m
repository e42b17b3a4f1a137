function X = addIntercept(X)
  % X with a column of ones in front.
  X = [ones(size(X, 1), 1), X];
end
