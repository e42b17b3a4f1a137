function out = polynomialFeatures(X, degree)
  % Every product of 1 to degree columns: x1, x2, x1^2, x1*x2, x2^2, ... There is no column of ones.
  n = size(X, 2);
  out = X;
  terms = X;     % the products of the latest degree
  lowest = 1:n;  % the lowest column in each of them
  for d = 2:degree
    next_terms = [];
    next_lowest = [];
    for j = 1:n
      rest = terms(:, lowest >= j);
      next_terms = [next_terms, bsxfun(@times, X(:, j), rest)];
      next_lowest = [next_lowest, j * ones(1, size(rest, 2))];
    end
    terms = next_terms;
    lowest = next_lowest;
    out = [out, terms];
  end
end
