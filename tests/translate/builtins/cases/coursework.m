% size zeros length sum fprintf ones load mean max reshape hold plot clear close clc pause xlabel ylabel log double
% figure min exp optimset find legend numel isempty title sqrt rand bsxfun randperm exist rows axis abs mod sprintf
% linspace norm repmat ceil floor minus contour false fminunc std strcmp disp imagesc randn round true addpath cell
% error eye fflush nargin rdivide sort subplot svd diag lower pinv plus randi stdout strtok strtrim char csvread fclose
% fopen inf isinf isnan printf regexprep struct argv assert colormap drawnow e eval exit gray imread int2str isfield
% isreal meshgrid str2num surf warning any columns func2str hsv logspace pi prod realmin scatter3 sin strfind strmatch
% clf cos fread fscanf full input ismember mat2str nargout permute scatter setdiff sparse times unique arrayfun
% cell2mat clock conv2 daspect det eig etime fgets fliplr flipud grid ifelse imshow inline inv ischar ismatrix mesh
% mode more nan nonzeros page_output_immediately print squeeze strcat sub2ind tic time toc transpose var vecnorm
