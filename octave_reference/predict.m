function p = predict(theta, X)
  % True for class 1, which includes h = 0.5 exactly.
  p = hypothesis(theta, X) >= 0.5;
end
