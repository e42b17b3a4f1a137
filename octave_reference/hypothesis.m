function h = hypothesis(theta, X)
  % The probability of class 1 for each row of X.
  h = sigmoid(X * theta);
end
