function s = classes(k)
  s = struct('number', k * [1 2; 3 4], 'mask', [true false], 'small', int8(3), 'text', 'año', 'rows', ['ab'; 'cd']);
  s.sparse = sparse([k 0; 0 1]);
  s.cell = {1i, {}};
  s.structs = struct('n', {1, 2});
  s.random = rand(1, 2);
  printf('%g\n', k);
end
