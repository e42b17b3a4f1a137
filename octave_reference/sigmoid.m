function g = sigmoid(z)
  % The logistic function of each value in z.
  g = 1 ./ (1 + exp(-z));
end
