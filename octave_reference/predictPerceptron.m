function p = predictPerceptron(w, X)
  % True for class 1. A case on the boundary is class 0.
  p = X * w > 0;
end
