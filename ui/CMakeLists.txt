file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(stridescope_ui STATIC ${sources})
set_target_properties(stridescope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stridescope_ui PUBLIC stridescope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Concurrent Qt6::Svg)
target_compile_definitions(stridescope_ui PUBLIC QT_NO_KEYWORDS)
target_precompile_headers(stridescope_ui PRIVATE
  <QApplication> <QBoxLayout> <QComboBox> <QGraphicsScene> <QLabel> <QPainter> <QWidget>
    <QAction> <QDialog> <QMainWindow> <QPushButton> <QTimer>
  <fmt/format.h> <filesystem> <set>)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*.json
    ${PROJECT_SOURCE_DIR}/resources/*.svg)
qt_add_resources(stridescope_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
